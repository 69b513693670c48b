export const diagnosticsRequests = {};
