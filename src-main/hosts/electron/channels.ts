export const REQUEST_CHANNEL = 'cass:request';
export const EVENTS_CHANNEL = 'cass:events';
