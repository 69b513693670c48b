// Tries Cass against a real server: npm run test:live -- BASE_URL MODEL
// MODEL may be provider:model, as in ollama:qwen3:8b. A key goes in CASS_LIVE_KEY.
import { messageOf } from '../../src-main/core/errors.ts';
import { MODEL_CHECKS, SERVER_CHECKS } from './checks.ts';
import { openTarget } from './target.ts';

const [baseUrl, model] = process.argv.slice(2);
if (!baseUrl || !model) {
  console.error('Usage: npm run test:live -- BASE_URL MODEL');
  process.exit(2);
}

const target = await openTarget(baseUrl, model);
console.log(`${model} at ${baseUrl}, by ${target.endpoint.protocol}: ${JSON.stringify(target.facts)}`);
try {
  for (const [name, check] of Object.entries({ ...SERVER_CHECKS, ...MODEL_CHECKS })) {
    // A small model may lack a skill that no client can give it, so only the server's checks decide.
    const decides = name in SERVER_CHECKS;
    try {
      console.log(`pass  ${name}: ${await check(target)}`);
    } catch (error) {
      console.log(`${decides ? 'FAIL' : 'miss'}  ${name}: ${messageOf(error)}`);
      if (decides) process.exitCode = 1;
    }
  }
} finally {
  target.scratch.remove();
}
