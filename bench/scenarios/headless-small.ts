import { taskScenario } from '../headless.ts';

export default taskScenario(50, 0.5);
