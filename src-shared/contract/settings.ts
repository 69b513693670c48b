export const settingsRequests = {};
