import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';
import type Vips from 'wasm-vips';

export interface FitRequest {
  bytes: Uint8Array;
  mime: string;
}

/** `problem` follows the image's name in a sentence. */
export type FitResult = FitRequest | { problem: string };

/** The strictest provider's limits. Base64 makes the bytes a third longer. */
const LONGEST_SIDE = 2000;
const MOST_BYTES = 3_300_000;
const MOST_PIXELS = 250_000_000;

// The WebAssembly build of libvips: the native one clashes with Electron's own GLib on Linux.
// It finds its own files beside itself, so it is loaded where it is installed.
const loadVips = createRequire(import.meta.url)('wasm-vips') as typeof Vips;
const loading = loadVips({
  dynamicLibraries: [],
  preRun: (module) => void (module.ENV.VIPS_WARNING = 'silent'),
});

/** WebAssembly memory is not collected, so each image goes through `own`, which frees it afterwards. */
function fit(
  vips: typeof Vips,
  { bytes, mime }: FitRequest,
  own: (image: Vips.Image) => Vips.Image,
): FitResult {
  const original = own(vips.Image.newFromBuffer(bytes, '', { access: 'sequential', fail_on: 'truncated' }));
  const { width, height } = original;
  if (width * height > MOST_PIXELS)
    return { problem: `is ${width} by ${height} pixels, which is too large to scale. Crop it first.` };

  // A photo is written anew, which turns it upright and drops where it was taken.
  const fits = Math.max(width, height) <= LONGEST_SIDE && bytes.length <= MOST_BYTES;
  if (fits && mime === 'image/png' && original.getTypeof('exif-data') === 0) {
    // Only reading every pixel shows whether the file is whole.
    original.avg();
    return { bytes, mime };
  }

  const options = { size: 'down', option_string: 'fail_on=truncated' };
  const thumbnail = own(vips.Image.thumbnailBuffer(bytes, LONGEST_SIDE, options));
  const scaled = own(own(thumbnail.colourspace('srgb')).copyMemory());
  // PNG keeps text sharp. Local servers read neither WebP nor GIF.
  const png = mime === 'image/jpeg' ? undefined : scaled.pngsaveBuffer({ keep: 'none' });
  if (png && png.length <= MOST_BYTES) return { bytes: png, mime: 'image/png' };

  const opaque = scaled.hasAlpha() ? own(scaled.flatten({ background: 255 })) : scaled;
  for (let quality = 88; ; quality -= 20) {
    const jpeg = opaque.jpegsaveBuffer({ Q: quality, keep: 'none' });
    if (jpeg.length <= MOST_BYTES) return { bytes: jpeg, mime: 'image/jpeg' };
  }
}

function attempt(vips: typeof Vips, request: FitRequest): FitResult {
  const images = new Set<Vips.Image>();
  try {
    return fit(vips, request, (image) => (images.add(image), image));
  } catch {
    return { problem: 'is damaged or incomplete. Save it again.' };
  } finally {
    for (const image of images) image.delete();
  }
}

void loading.then((vips) => {
  vips.concurrency(1);
  vips.Cache.max(0);
  parentPort?.on('message', (request: FitRequest) => parentPort?.postMessage(attempt(vips, request)));
});
