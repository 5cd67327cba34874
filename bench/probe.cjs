// Loaded into n8n's process: watches this package's nodes from the outside while they run.
const { monitorEventLoopDelay } = require('node:perf_hooks');

let report = {};

function watch(nodeClass) {
	const { execute } = nodeClass.prototype;
	nodeClass.prototype.execute = async function () {
		const { executeWorkflow } = this;
		let subWorkflowMs = 0;
		this.executeWorkflow = async (...args) => {
			const start = performance.now();
			return await executeWorkflow
				.apply(this, args)
				.finally(() => (subWorkflowMs += performance.now() - start));
		};
		const delays = monitorEventLoopDelay({ resolution: 1 });
		delays.enable();
		const start = performance.now();
		const output = await execute.call(this);
		delays.disable();
		report = {
			items: output[0].length,
			longestHoldMs: delays.max / 1e6,
			nodeMs: performance.now() - start,
			subWorkflowMs,
		};
		return output;
	};
}

process.on('message', (message) => {
	if (message.watch)
		Object.values(require(message.watch))
			.filter((type) => type.prototype.execute)
			.forEach(watch);
	if (message.collect) globalThis.gc();
	process.send(report);
});
