//! Drives the result of a query with sessions or with `allowedLateness`.

use super::QueryExecutor;
use crate::error::{Result, error};
use crate::query::context::Context;
use crate::query::event_time::EventTime;
use crate::query::pipeline::Observer;
use crate::query::result::{Arrivals, EvaluationContext, WindowSet};
use crate::query::window_rule::{Assigner, MAX_WINDOWS_PER_TUPLE, WindowRule};
use crate::time::{Time, Timescale};
use crate::window::MicroBatch;

type WindowSetCallback<'a> =
    &'a mut dyn FnMut(&mut WindowSet, &mut EvaluationContext, &mut Observer) -> Result<()>;

impl QueryExecutor {
    /// Whether lateness is judged by window. Such a query receives tuples as they are accepted, not
    /// in order of time.
    pub fn is_event_time(&self) -> bool {
        self.physical_plan.lateness.is_some()
    }

    pub fn window_set(&self) -> Option<&WindowSet> {
        self.pipeline.as_ref().ok()?.result.as_window_set()
    }

    /// The earliest watermark at which one of its windows reports or expires.
    pub fn next_deadline(&self) -> Option<EventTime> {
        self.window_set()?.next_deadline()
    }

    /// Gives the window set its lengths. `slide` is in the unit of `scale`.
    pub(super) fn set_window_rule(&mut self, scale: &Timescale, slide: Option<Time>) -> Result<()> {
        let (bounds, lateness) = (&self.windows[0].bounds, self.physical_plan.lateness);
        let pipeline = self.pipeline.as_mut().ok();
        let window_set = pipeline.and_then(|pipeline| pipeline.result.as_window_set_mut());
        let (Some(window_set), Some(range)) = (window_set, bounds.range) else { return Ok(()) };
        let window_count = slide.map_or(1.0, |slide| (range.to_f64() / slide.to_f64()).ceil());
        if window_count > MAX_WINDOWS_PER_TUPLE as f64 {
            return Err(error!(
                Range,
                "too-many-overlaps",
                "with allowedLateness, a tuple may be in at most {limit} windows, and RANGE / SLIDE is {count}; use a longer SLIDE",
                limit = MAX_WINDOWS_PER_TUPLE,
                count = window_count
            ));
        }
        let lateness =
            lateness.map(|lateness| scale.convert_duration("allowedLateness", lateness.duration));
        window_set.rule = Some(WindowRule {
            assigner: bounds
                .grid
                .as_deref()
                .map_or(Assigner::Sessions(range), |&grid| Assigner::Periodic(grid)),
            lateness: lateness.transpose()?,
        });
        Ok(())
    }

    /// Processes `micro_batch` in a session query under CQL's rule.
    pub(super) fn process_session_batch(
        &mut self,
        micro_batch: &MicroBatch,
        context: &mut Context,
    ) {
        if !self.is_event_time() {
            let window = &mut self.windows[0];
            window.store_batch(context.store.get_source(window), micro_batch);
            self.process_arrivals(Arrivals { rows: micro_batch.rows, watermarks: &[] }, context);
        }
    }

    pub fn process_arrivals(&mut self, arrivals: Arrivals, context: &mut Context) {
        self.run_window_set(context, &mut |window_set, evaluation, observer| {
            window_set.insert_tuples(arrivals, evaluation, observer)
        });
    }

    /// Reports or frees the window whose deadline is first. With no `watermark`, a window is
    /// freed as soon as it reports. Returns the index of the log that stored a freed session.
    pub fn process_timer(
        &mut self,
        watermark: Option<EventTime>,
        context: &mut Context,
    ) -> Option<usize> {
        let mut expired_id = None;
        self.run_window_set(context, &mut |window_set, evaluation, observer| {
            window_set.process_timer(watermark, evaluation, observer).map(|id| expired_id = id)
        });
        self.record_output(context);
        let (id, window) = (expired_id?, &self.windows[0]);
        let key = self.window_set()?.get_partition_key(id);
        let log = context.store.get_source(window).partitions.keys.find(key);
        log.inspect(|&log| self.windows[0].clear_log(log));
        self.run_window_set(context, &mut |window_set, evaluation, observer| {
            window_set.remove_window(id, evaluation, observer);
            Ok(())
        });
        log
    }

    fn run_window_set(&mut self, context: &mut Context, callback: WindowSetCallback) {
        self.run_pipeline(context, &mut |pipeline, _, evaluation, mut observer| {
            let window_set = pipeline.result.as_window_set_mut();
            window_set.map_or(Ok(()), |window_set| callback(window_set, evaluation, &mut observer))
        });
        self.reported_at = self.window_set().and_then(WindowSet::last_report_time).map(Some);
    }
}
