//! Executes one query: advances its windows, and emits reports on its schedule.

mod slide;
mod window_set;

use super::context::{Context, SharedBuffers, TupleStore};
use super::evaluate::{TupleReader, check::ExtremeTypes};
use super::event_time::{EventTime, min_time};
use super::output::{OUTPUT_LIMIT, QueryId, Sink, Subscriptions, create_too_many_reports_error};
use super::physical_plan::PhysicalPlan;
use super::pipeline::{Observer, Pipeline};
use super::result::{EvaluationContext, Relation, ResultCopies};
use super::syntax::{Slide, WindowKind, WindowSize};
use crate::error::{Error, Result, error};
use crate::time::{Closed, Grid, Time, Timescale};
use crate::tuple::Value;
use crate::window::{ChangeLog, MicroBatch, Schedule, Window, WindowShape};
use std::{mem, sync::Arc};

/// The maximum number of rows that one arrival or advance may emit in one query, over all reports.
const MAX_TOTAL_ROWS: usize = 100_000_000;

/// An interval of event time in which no tuple arrives.
#[derive(Clone, Copy)]
pub struct IdleInterval {
    /// The end of the interval, or `None` after the end of all streams.
    pub until: Option<EventTime>,
    /// The earliest next tick of any query with a per-report subscriber. Ticks after it must not be
    /// skipped, because that callback can read other queries.
    pub next_subscribed_tick: Option<Time>,
}

/// Counts the reports and rows emitted by the ticks that one arrival or advance triggers.
#[derive(Clone, Default)]
struct OutputCounter {
    trigger_id: u64,
    report_count: usize,
    row_count: usize,
}

#[derive(Clone)]
pub struct QueryExecutor {
    pub id: QueryId,
    pub physical_plan: Arc<PhysicalPlan>,
    /// One for each entry of FROM.
    pub windows: Vec<Window>,
    pub schedule: Schedule,
    /// `Err` once the query has exceeded a limit. It is then inactive until the engine removes it.
    pub pipeline: Result<Pipeline>,
    pub subscriptions: Subscriptions,
    /// The time of its last report, if it is periodic and has made one.
    pub reported_at: Option<Option<Time>>,
    pub extreme_types: ExtremeTypes,
    /// The `origin` option, and whether it is a date.
    pub origin: Option<(Time, bool)>,
    pub closed: Option<Closed>,

    copies: ResultCopies,
    /// The values of `window_start` and `window_end` at the last periodic report.
    window_bounds: [Value; 2],
    /// The time of the last checkpoint. See `PhysicalPlan::tracks_expiry`.
    checkpoint_time: Option<Time>,
    /// Whether `set_scale` replaces a hopping window by the tumbling slices that tile it.
    pub reports_slices: bool,
    output_counter: OutputCounter,
    has_emitted_final_report: bool,
}

impl QueryExecutor {
    pub fn new(
        id: QueryId,
        physical_plan: PhysicalPlan,
        origin: Option<(Time, bool)>,
        pipeline: Pipeline,
    ) -> Self {
        let schedule = match physical_plan.plan.slide {
            _ if physical_plan.has_sessions() => Schedule::Sessions,
            None => Schedule::Continuous,
            Some(Slide::Time(_)) => Schedule::TimeBased(Box::default()),
            Some(Slide::Arrivals(slide)) => {
                Schedule::count_based(slide, origin.map_or(0, |(origin, _)| origin.to_f64() as i64))
            }
        };
        Self {
            id,
            extreme_types: vec![
                None;
                physical_plan
                    .plan
                    .grouping
                    .as_ref()
                    .map_or(0, |grouping| grouping.calls.len())
            ],
            physical_plan: Arc::new(physical_plan),
            windows: Vec::new(),
            schedule,
            pipeline: Ok(pipeline),
            subscriptions: Subscriptions::default(),
            reported_at: None,
            origin,
            closed: None,

            copies: ResultCopies::default(),
            window_bounds: Default::default(),
            checkpoint_time: None,
            reports_slices: false,
            output_counter: OutputCounter::default(),
            has_emitted_final_report: false,
        }
    }

    /// Converts the query's durations to the unit of `scale`, or returns an error.
    pub fn set_scale(&mut self, scale: &Timescale) -> Result<()> {
        let plan = &self.physical_plan.plan;
        let (mut grid, mut slice_length) = (None, None);
        if let (Some(Slide::Time(slide)), Schedule::TimeBased(ticks)) =
            (plan.slide, &mut self.schedule)
        {
            let (origin, is_date) = self.origin.unzip();
            let is_tumbling = plan.inputs[0].window.kind == WindowKind::Tumble;
            let (origin, mut slide) = (
                scale.convert_origin(origin, is_date == Some(true))?,
                scale.convert_duration(if is_tumbling { "TUMBLE" } else { "SLIDE" }, slide)?,
            );
            if let (true, WindowSize::Range(Some(range), _)) =
                (self.reports_slices, plan.inputs[0].size)
            {
                slide = Grid::compute_slice_length(scale.convert_duration("RANGE", range)?, slide);
                slice_length = Some(slide);
            }
            ticks.grid = Some((Grid::new(origin, slide, None), slide));
            grid = Some((origin, slide));
        }
        for (window, input) in self.windows.iter_mut().zip(&plan.inputs) {
            let range = match input.size {
                WindowSize::Range(Some(range), _) => {
                    slice_length.unwrap_or(scale.convert_duration("RANGE", range)?)
                }
                WindowSize::Session(gap) => scale.convert_duration("SESSION", gap)?,
                _ => continue,
            };
            window.bounds.range = Some(range);
            window.bounds.grid =
                grid.map(|(origin, slide)| Grid::new(origin, slide, Some(range)).into());
        }
        self.set_window_rule(scale, grid.map(|(_, slide)| slide))
    }

    pub fn has_subscribers(&self) -> bool {
        self.subscriptions.per_report || self.subscriptions.batched
    }

    pub fn next_tick(&self) -> Option<Time> {
        match &self.schedule {
            Schedule::TimeBased(ticks) => ticks.next,
            Schedule::Sessions if !self.is_event_time() => self.next_deadline()?.time,
            _ => None,
        }
    }

    /// Schedules the first tick that is not yet due at `event_time`.
    pub fn start_ticks(&mut self, event_time: EventTime) {
        if let (Schedule::TimeBased(ticks), Some(time), None) =
            (&mut self.schedule, event_time.time, self.physical_plan.lateness)
        {
            ticks.skip_to(time, !event_time.is_closed);
        }
    }

    /// Processes `micro_batch`, which must already be staged in its stream's logs.
    pub fn process_batch(&mut self, micro_batch: &MicroBatch, context: &mut Context) {
        let (store, changes) = (context.store, &mut context.buffers.changes);
        if self.id > micro_batch.epoch {
            let stream_windows =
                self.windows.iter_mut().filter(|window| window.stream == micro_batch.stream);
            return stream_windows
                .for_each(|window| window.skip_batch(store.get_source(window), self.id));
        }
        if self.physical_plan.uses_window_set() {
            return self.process_session_batch(micro_batch, context);
        }
        let used_fast_path = match &mut self.windows[..] {
            [window] if self.schedule.is_continuous() && !self.physical_plan.tracks_expiry => {
                window.try_fast_path(store.get_source(window), micro_batch, changes)
            }
            _ => false,
        };
        if !used_fast_path {
            self.slide_windows(micro_batch, store, changes);
        }
        if self.schedule.is_continuous() {
            self.windows.iter_mut().for_each(|window| window.record_report(false));
        }
        self.flush_changes(context);
    }

    /// Advances the time windows to `context.now`. The engine calls this lazily, so that an arrival
    /// costs nothing in queries on other streams.
    pub fn advance_windows(&mut self, context: &mut Context) {
        if let Some(end) = self.schedule.window_end(context.now.time)
            && !self.physical_plan.uses_window_set()
        {
            self.move_windows(end, context.store, &mut context.buffers.changes);
            self.flush_changes(context);
        }
    }

    /// Processes a watermark advance, which has no tuple.
    pub fn process_advance(&mut self, context: &mut Context) {
        if self.schedule.is_continuous() {
            self.advance_windows(context);
            if self.windows.iter().any(Window::has_changed) {
                self.emit_report(context.now.time, context);
            }
        }
    }

    /// Emits the report for `tick`, and schedules the next. Returns the log index of a session that
    /// it closes.
    pub fn process_tick(
        &mut self,
        tick: Time,
        idle_interval: IdleInterval,
        context: &mut Context,
    ) -> Option<usize> {
        if self.physical_plan.has_sessions() {
            return self.process_timer(None, context);
        }
        let has_tuples = self.windows.iter().any(|window| window.row_count > 0);
        let has_pending_tuples = self.windows.iter().any(Window::has_pending_rows);
        let has_pending_output =
            idle_interval.until.is_some() || has_pending_tuples || self.has_unreported_tuples();
        self.has_emitted_final_report = idle_interval.until.is_none() && !has_pending_tuples;
        let first_arrival =
            self.schedule.first_arrival().filter(|_| self.physical_plan.reports_empty);
        let reports_empty = first_arrival.is_some();
        let is_subscribed = self.has_subscribers() || context.is_observed;
        let skippable_until =
            (!is_subscribed && (has_tuples || reports_empty) && !has_pending_tuples)
                .then(|| {
                    min_time(
                        min_time(
                            idle_interval.until.and_then(|event_time| event_time.time),
                            idle_interval.next_subscribed_tick,
                        ),
                        self.estimate_empty_time(),
                    )
                })
                .flatten();
        let Schedule::TimeBased(ticks) = &mut self.schedule else { return None };
        let should_emit = mem::replace(&mut ticks.last_tick_had_rows, has_tuples)
            || has_tuples
            || first_arrival.is_some_and(|time| time < tick);
        // Without subscribers, only the last few of consecutive ticks can affect the result.
        let slide = ticks.grid.as_ref()?.1;
        let skip_target = skippable_until
            .map(|until| until.minus(slide).minus(slide))
            .filter(|&target| target > tick);
        match (idle_interval.until, skip_target) {
            _ if !has_pending_output => {
                ticks.next = None;
                return None;
            }
            (_, Some(time)) => ticks.skip_to(time, true),
            (Some(EventTime { time: Some(time), is_closed }), _)
                if !has_tuples && !has_pending_tuples && !reports_empty =>
            {
                ticks.skip_to(time, !is_closed);
            }
            _ => ticks.skip_to(tick, false),
        }
        if should_emit {
            self.emit_report(Some(tick), context);
            self.record_output(context);
        }
        self.advance_windows(context);
        None
    }

    /// Calls `callback` with the result, or returns the error that stopped the query.
    pub fn with_result<T>(
        &mut self,
        context: &mut Context,
        callback: impl FnOnce(&mut dyn Relation, &mut EvaluationContext) -> Result<T>,
    ) -> Result<T> {
        let pipeline = self.pipeline.as_mut().map_err(|error| error.clone())?;
        let physical_plan = &*self.physical_plan;
        let mut evaluation = EvaluationContext {
            physical_plan,
            tuples: TupleReader {
                window_bounds: &self.window_bounds,
                ..TupleReader::new(&context.store.tables, &physical_plan.streams, context.scale)
            },
            has_subscribers: true,
            outputs_dates: context.outputs_dates,
            memory_limit: u64::MAX,
            scratch: &mut context.buffers.scratch,
            copies: &mut self.copies,
        };
        evaluation.scratch.reports.reset(physical_plan.column_count, context.outputs_dates);
        callback(&mut *pipeline.result, &mut evaluation)
    }

    /// Stops the query with `error`, and frees its state at once so that other queries can use the
    /// memory.
    #[cold]
    pub fn fail(&mut self, error: Error, store: &TupleStore) {
        if let Ok(pipeline) = mem::replace(&mut self.pipeline, Err(error)) {
            pipeline.release(&TupleReader::new(&store.tables, &self.physical_plan.streams, None));
        }
        self.copies = ResultCopies::default();
    }

    /// After the end of all streams, an unbounded window emits one final report.
    fn has_unreported_tuples(&self) -> bool {
        let has_pending_output =
            |window: &Window| window.bounds.range.is_some() || !self.has_emitted_final_report;
        self.windows.iter().any(|window| window.row_count > 0 && has_pending_output(window))
    }

    /// The approximate time at which the last tuple of all windows expires, or `None` if it never
    /// does.
    fn estimate_empty_time(&self) -> Option<Time> {
        let mut non_empty_windows = self.windows.iter().filter(|window| window.row_count > 0);
        non_empty_windows.try_fold(None, |latest, window| {
            let expiry_time = Some(window.newest_time?.plus(window.bounds.range?));
            Some(if expiry_time > latest { expiry_time } else { latest })
        })?
    }

    fn emit_report(&mut self, time: Option<Time>, context: &mut Context) {
        if self.physical_plan.plan.reads_window_bounds {
            let bounds = [time.and_then(|end| self.windows[0].bounds.window_start(end)), time];
            let to_value = |time| Value::from_time(time, context.outputs_dates);
            self.window_bounds = bounds.map(|time| time.map_or(Value::Null, to_value));
        }
        context.buffers.changes.record_emit(time);
        self.flush_changes(context);
        self.windows
            .iter_mut()
            .for_each(|window| window.record_report(!self.schedule.is_continuous()));
    }

    /// Adds the reports of a tick to `output_counter`.
    fn record_output(&mut self, context: &Context) {
        if self.output_counter.trigger_id != context.trigger_id {
            self.output_counter =
                OutputCounter { trigger_id: context.trigger_id, ..OutputCounter::default() };
        }
        let reports = &context.buffers.scratch.reports;
        self.output_counter.report_count += reports.times.len();
        self.output_counter.row_count += reports.row_count();
    }

    /// Returns an error if the new reports exceed `OUTPUT_LIMIT` or `MAX_TOTAL_ROWS`.
    fn check_output_limits(&self, context: &Context) -> Result<()> {
        let OutputCounter { trigger_id, report_count, row_count } = self.output_counter;
        let new_reports = &context.buffers.scratch.reports;
        if trigger_id != context.trigger_id || new_reports.times.is_empty() {
            return Ok(());
        }
        if report_count >= OUTPUT_LIMIT {
            return Err(create_too_many_reports_error());
        }
        if row_count + new_reports.row_count() > MAX_TOTAL_ROWS {
            let limit = MAX_TOTAL_ROWS;
            return Err(error!(
                Limit,
                "too-much-output",
                "one arrival or advance produced more than {limit} rows in total",
                limit
            ));
        }
        Ok(())
    }

    /// Applies the buffered window changes to the result, and sends the reports to the sink.
    fn flush_changes(&mut self, context: &mut Context) {
        let changes = &context.buffers.changes;
        if changes.steps.is_empty() {
            return;
        }
        if self.physical_plan.shows_last_report() {
            self.reported_at = changes.times.last().copied().or(self.reported_at);
        }
        self.run_pipeline(context, &mut |pipeline, (changes, matches), evaluation, observer| {
            pipeline.apply(changes, matches, evaluation, observer)
        });
        context.buffers.changes.clear();
    }

    /// Calls `callback` and sends its reports to the sink. If it returns an error, the query stops.
    fn run_pipeline(&mut self, context: &mut Context, callback: PipelineCallback) {
        let has_subscribers = self.has_subscribers() || context.is_observed;
        let (Ok(pipeline), physical_plan) = (&mut self.pipeline, &*self.physical_plan) else {
            return;
        };
        let SharedBuffers { changes, matches, scratch, .. } = context.buffers;
        scratch.reports.reset(physical_plan.column_count, context.outputs_dates);
        let mut evaluation = EvaluationContext {
            physical_plan,
            tuples: TupleReader {
                window_bounds: &self.window_bounds,
                ..TupleReader::new(&context.store.tables, &physical_plan.streams, context.scale)
            },
            has_subscribers,
            outputs_dates: context.outputs_dates,
            memory_limit: context.memory_limit,
            scratch,
            copies: &mut self.copies,
        };
        let observer =
            context.is_observed.then_some((&mut *context.sink as &mut dyn Sink, self.id));
        let mut result = callback(pipeline, (changes, matches), &mut evaluation, observer);

        let (limit_check, reports) =
            (self.check_output_limits(context), &context.buffers.scratch.reports);
        if limit_check.is_err() {
            result = limit_check;
        } else if !reports.times.is_empty() {
            context.buffers.output_bytes += reports.bytes();
            context.sink.on_reports(self.id, &self.physical_plan, self.subscriptions, reports);
        }
        if let Err(error) = result {
            self.fail(error, context.store);
        }
    }
}

/// Receives the buffered window changes and a scratch buffer for matches.
type PipelineCallback<'a> = &'a mut dyn FnMut(
    &mut Pipeline,
    (&ChangeLog, &mut ChangeLog),
    &mut EvaluationContext,
    Observer,
) -> Result<()>;

pub fn to_shape(size: WindowSize) -> WindowShape {
    match size {
        WindowSize::Rows(rows) => WindowShape::Rows(rows),
        WindowSize::Range(_, closed) => WindowShape::Range(closed),
        WindowSize::Session(_) => WindowShape::Session,
    }
}
