import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

/**
 * A component that loads on first use, from a module's named export. Not `React.lazy`, since Suspense holds back
 * what has loaded until its fallback has shown for 300 ms.
 */
export function lazyExport<Module, Name extends keyof Module>(
  load: () => Promise<Module>,
  name: Name,
  Fallback?: ComponentType,
): Module[Name] {
  let loaded: { View?: ComponentType; error?: Error } = {};
  function Lazy(props: object): ReactNode {
    const [{ View, error }, setOutcome] = useState(loaded);
    useEffect(() => {
      if (View) return;
      load().then(
        (module) => setOutcome((loaded = { View: module[name] as ComponentType })),
        (failure: Error) => setOutcome({ error: failure }),
      );
    }, [View]);
    if (error) throw error;
    return View ? <View {...props} /> : Fallback && <Fallback />;
  }
  return Lazy as Module[Name];
}
