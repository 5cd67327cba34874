import { createHook } from 'node:async_hooks';
import { onTestFinished } from 'vitest';

function setterOf({ stack }: Error): string {
	const frames = stack!.split('\n').slice(2);
	return frames.find((frame) => !frame.includes('node:')) ?? frames.join();
}

/** Gives a function that lists the timers set since now that keep the process alive, but for Vitest's. */
export function watchTimers(): () => string[] {
	const timers = new Map<number, { timer: NodeJS.Timeout; origin: Error }>();
	const hook = createHook({
		init(id, type, _trigger, timer: NodeJS.Timeout) {
			if (type === 'Timeout') timers.set(id, { timer, origin: new Error() });
		},
		destroy: (id) => void timers.delete(id),
	}).enable();
	onTestFinished(() => void hook.disable());
	return () =>
		[...timers.values()]
			.filter(({ timer }) => timer.hasRef())
			.map(({ origin }) => setterOf(origin))
			.filter((setter) => !/node_modules.@?vitest/.test(setter));
}
