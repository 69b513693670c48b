import module from 'node:module';

// The cache covers only what loads after this.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
void import('./app.ts');
