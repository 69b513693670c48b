export const timelineRequests = {};
