export const composerRequests = {};
