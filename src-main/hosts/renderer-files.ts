import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { nullIfMissing } from '../core/errors.ts';
import { PACKAGE_ROOT } from './installation.ts';

// Monaco cannot draw without inline styles.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "worker-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.ttf': 'font/ttf',
  '.woff2': 'font/woff2',
};

/** The build is one page and a flat folder, so no path that matches can lead anywhere else. */
const ASSET = /^\/assets\/\w[\w.-]*$/;

interface RendererFile {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

/** Answers a request for the page or one of its assets, for Electron's protocol and for `cass serve`. */
export async function rendererFile(pathname: string): Promise<RendererFile> {
  const isAsset = ASSET.test(pathname);
  const path = join(PACKAGE_ROOT, 'dist', 'renderer', isAsset ? pathname : 'index.html');
  const body = isAsset || pathname === '/' ? await readFile(path).catch(nullIfMissing) : null;
  if (!body)
    return { status: 404, headers: { 'content-type': 'text/plain' }, body: Buffer.from('Not found') };
  const headers = {
    'content-type': CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
    'content-security-policy': POLICY,
    // An asset's name holds the hash of its content.
    'cache-control': isAsset ? 'max-age=31536000, immutable' : 'no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
  };
  return { status: 200, headers, body };
}
