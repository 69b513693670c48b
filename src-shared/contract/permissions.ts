export const permissionsRequests = {};
