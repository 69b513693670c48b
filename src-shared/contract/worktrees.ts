export const worktreesRequests = {};
