type Cleanup = () => void | Promise<void>;

/** Whatever starts a process, timer or listener hands its cleanup to an owner: the engine, a project or a chat. */
export class Owner {
  readonly #cleanups = new Set<Cleanup>();
  #closing?: Promise<void>;

  get closed(): boolean {
    return this.#closing !== undefined;
  }

  /** Returns a function that takes the cleanup back, for things that end by themselves. */
  onClose(cleanup: Cleanup): () => void {
    this.#cleanups.add(cleanup);
    return () => this.#cleanups.delete(cleanup);
  }

  /** Cleans up newest first. One failure does not stop the rest. */
  close(): Promise<void> {
    return (this.#closing ??= this.#cleanUp());
  }

  async #cleanUp(): Promise<void> {
    const failures: unknown[] = [];
    for (let cleanup; (cleanup = [...this.#cleanups].at(-1));) {
      this.#cleanups.delete(cleanup);
      await Promise.resolve()
        .then(cleanup)
        .catch((error: unknown) => failures.push(error));
    }
    if (failures.length > 0) throw failures[0];
  }
}

/** A service that each owner gets one of, made on first use: `const jobsOf = perOwner((project) => …)`. */
export function perOwner<Of extends Owner, Service>(create: (owner: Of) => Service): (owner: Of) => Service {
  const services = new WeakMap<Of, Service>();
  return (owner) => {
    if (!services.has(owner)) services.set(owner, create(owner));
    return services.get(owner) as Service;
  };
}
