export const usageRequests = {};
