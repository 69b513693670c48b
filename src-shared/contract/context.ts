export const contextRequests = {};
