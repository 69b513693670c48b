export const planningRequests = {};
