import { taskScenario } from '../headless.ts';

export default taskScenario(20_000, 0.75);
