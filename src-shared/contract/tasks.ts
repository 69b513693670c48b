export const tasksRequests = {};
