import { useEffect, useEffectEvent } from 'react';
import type { Image } from '#shared/records/index.ts';

/** One-off requests from one part of the window to another. */
interface Signals {
  'focus-composer': [];
  'insert-text': [text: string];
  'attach-images': [images: Image[]];
  'attach-files': [files: File[]];
  'reveal-record': [record: string];
  'scroll-transcript': [to: 'up' | 'down' | 'end'];
  'find-in-chat': [query?: string];
  'search-chats': [];
  'toggle-sidebar': [];
  'pick-files': [];
}

const target = new EventTarget();

export function signal<Name extends keyof Signals>(name: Name, ...detail: Signals[Name]): void {
  target.dispatchEvent(new CustomEvent(name, { detail }));
}

export function useSignal<Name extends keyof Signals>(
  name: Name,
  handle: (...detail: Signals[Name]) => void,
): void {
  const listener = useEffectEvent((event: Event) => handle(...(event as CustomEvent<Signals[Name]>).detail));
  useEffect(() => {
    const listening = new AbortController();
    target.addEventListener(name, (event) => listener(event), { signal: listening.signal });
    return () => listening.abort();
  }, [name]);
}
