import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, EngineEvent } from '#shared/contract/index.ts';
import { EVENTS_CHANNEL, REQUEST_CHANNEL } from './channels.ts';

const bridge: DesktopBridge = {
  request: (name, input) => ipcRenderer.invoke(REQUEST_CHANNEL, name, input),
  onEvents(listener) {
    ipcRenderer.on(EVENTS_CHANNEL, (_sender, events: EngineEvent[]) => listener(events));
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('cass', bridge);
