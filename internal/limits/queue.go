package limits

// WorkerDeaths bounds the harm that one input can do to a queue's workers.
var WorkerDeaths = declare("Queue", "workers that may die while they work on one file, item or page alone", 3, "try it with a local run, or give the workers more memory")
