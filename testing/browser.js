// Electron as a plain browser: one blank window, and no bridge.
import { app, BrowserWindow } from 'electron';

app.on('ready', () => {
  const window = new BrowserWindow({ width: 1440, height: 900, webPreferences: { spellcheck: false } });
  window.webContents.session.setSpellCheckerLanguages([]);
  void window.loadURL('about:blank');
});
