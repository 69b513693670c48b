import { existsSync } from 'node:fs';
import { describeKey } from '#shared/views/keys.ts';
import { count } from '#shared/words.ts';
import { messageOf } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { providerIn, type Scope } from './choice.ts';
import { brokenFiles, filesOf } from './home-files.ts';
import { keySourceOf, requireAccess } from './keys.ts';
import { knownListing } from './listings.ts';
import { findListed } from './model-info.ts';
import { choose, resolveModel, resolveVisionModel } from './models.ts';
import { configSchema, settingsSchema } from './schemas.ts';
import { scopeOf } from './scope.ts';
import { pendingTrust } from './trust.ts';

export interface Finding {
  level: 'ok' | 'warning' | 'error';
  text: string;
}

/** Checks the files, and that the default model has an address and a key. It sends no prompt. */
export async function checkSetup(project: Project): Promise<Finding[]> {
  const findings = Object.values(filesOf(project.engine)).flatMap(({ path, problem }): Finding[] => {
    if (problem) return [{ level: 'error', text: problem.message }];
    return existsSync(path) ? [{ level: 'ok', text: path }] : [];
  });
  if (brokenFiles(project.engine).length > 0) return findings;
  try {
    const scope = await scopeOf(project);
    findings.push(...checkContents(scope));
    for (const { title } of pendingTrust(project))
      findings.push({
        level: 'warning',
        text: `${title}: not used until you trust it. Review it with /trust, or pass --trust.`,
      });
    await checkModels(project, scope, findings);
  } catch (error) {
    findings.push({ level: 'error', text: messageOf(error) });
  }
  return findings;
}

function checkContents(scope: Scope): Finding[] {
  const { config, settings, models } = filesOf(scope.engine);
  const strangers = [
    { file: config, known: configSchema().shape },
    { file: settings, known: settingsSchema().shape },
  ].flatMap(({ file, known }) =>
    Object.keys(file.value)
      .filter((key) => !(key in known))
      .map((key): Finding => ({
        level: 'warning',
        text: `${file.path}: "${key}" is not a setting there, and has no effect.`,
      })),
  );
  const orphans = models.value.models
    .filter(({ provider }) => !providerIn(scope, provider))
    .map(({ id, provider }): Finding => ({
      level: 'error',
      text: `${models.path}: ${id} names the provider "${provider}", which providers.json lacks.`,
    }));
  return [...strangers, ...orphans];
}

async function checkModels(project: Project, scope: Scope, findings: Finding[]): Promise<void> {
  const { engine } = project;
  const { provider } = await choose(scope);
  for (const other of scope.providers.filter(({ id, source }) => source === 'file' && id !== provider.id)) {
    const lacking = await requireAccess(engine, other).catch(messageOf);
    const text = lacking || `${other.name}: ${describeKey(keySourceOf(engine, other))}`;
    findings.push({ level: lacking ? 'warning' : 'ok', text });
  }
  await requireAccess(engine, provider);
  const { info } = await resolveModel(project);
  const from = scope.model ? `, from ${scope.model.from}` : '';
  findings.push(
    {
      level: 'ok',
      text: `${provider.name} at ${provider.baseUrl.replace(/\?.*/, '?…')}: ${describeKey(keySourceOf(engine, provider))}`,
    },
    { level: 'ok', text: `Model ${info.ref}${from}, with a window of ${count(info.contextWindow, 'token')}` },
  );
  const listing = await knownListing(engine, provider);
  for (const id of new Set([info.id, ...provider.models])) {
    if (listing.length > 0 && !findListed(listing, id))
      findings.push({ level: 'warning', text: `${provider.name} does not list the model "${id}".` });
  }
  const vision = await resolveVisionModel(project);
  if (vision) findings.push({ level: 'ok', text: `Vision model ${vision.info.ref}` });
}
