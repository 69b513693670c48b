export { call } from './bridge.ts';
export { useChat, viewOf } from './chat-views.ts';
export { fire, refresh, useAction, useRequest } from './requests.ts';
export { usePreferences } from './preferences.ts';
