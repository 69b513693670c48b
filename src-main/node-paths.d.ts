// Resolved by scripts/node-paths-plugin.ts.

declare module '*?worker-path' {
  const path: string;
  export default path;
}

declare module '*?asset-path' {
  const path: string;
  export default path;
}
