"""A run on some of its rows, for where many descents are needed at once."""

from dataclasses import replace

from gdviz.engine.runs.plan import RunPlan

MIN_ROWS = 10  # for each parameter; a smaller sample is another problem, often a separable one


def sample_size(plan: RunPlan, work: float, least: int) -> int | None:
    """The rows on which a gradient takes about `work`, or None if all the rows are needed."""
    landscape, objective = plan.landscape, plan.landscape.objective
    if not landscape.design or len(landscape.data.objective.Y) < landscape.rows:
        return None  # compressed rows are few already
    batches = (segment.batch_size or 0 for segment in plan.segments)
    affordable = int(landscape.rows * work / objective.work)
    rows = max(affordable, least, MIN_ROWS * max(objective.size, *batches))
    return rows if rows < landscape.rows else None


def on_a_sample(plan: RunPlan, work: float, least: int) -> RunPlan:
    rows = sample_size(plan, work, least)
    return replace(plan, landscape=plan.landscape.data.subsample(rows)) if rows else plan
