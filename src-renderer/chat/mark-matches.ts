const MOST_MARKS = 2000;

/**
 * Marks `query` in the text under `root`, as rows come and go, without changing the page's elements. Brings the
 * first mark in the row that was found into view, since a row can be taller than the window. Returns its undo.
 */
export function markMatches(root: HTMLElement, query: string): () => void {
  const pattern = new RegExp(query.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'giu');
  let frame = 0;
  let shown = false;

  const mark = (): void => {
    const ranges = rangesOf(root, pattern);
    CSS.highlights.set('found', new Highlight(...ranges));
    const first = ranges.find((range) => range.startContainer.parentElement?.closest('[data-found]'));
    if (shown || !first) return;
    shown = true;
    frame = requestAnimationFrame(() =>
      first.startContainer.parentElement?.scrollIntoView({ block: 'nearest' }),
    );
  };

  const changes = new MutationObserver(mark);
  changes.observe(root, {
    childList: true,
    characterData: true,
    subtree: true,
    attributeFilter: ['data-found'],
  });
  mark();
  return () => {
    cancelAnimationFrame(frame);
    changes.disconnect();
    CSS.highlights.delete('found');
  };
}

function rangesOf(root: HTMLElement, pattern: RegExp): StaticRange[] {
  const ranges: StaticRange[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    for (const { 0: match, index } of (node.nodeValue ?? '').matchAll(pattern)) {
      const range = {
        startContainer: node,
        startOffset: index,
        endContainer: node,
        endOffset: index + match.length,
      };
      if (ranges.push(new StaticRange(range)) >= MOST_MARKS) return ranges;
    }
  }
  return ranges;
}
