export const changesRequests = {};
