export const mcpRequests = {};
