//! The training loop: steps, early stopping and checkpoints, for one network or several.

use std::collections::VecDeque;

use mope_nn::{Loss, Matrix, Optimizer, OptimizerSettings};
use rayon::prelude::*;

use super::checkpoint::Stage;
use super::{Error, Run, Schedule};

/// With validation, training stops after this many epochs without a new best.
const PATIENCE: f32 = 3.0;
/// Networks that train together on a GPU have about this many weights in all, at most. With their
/// gradients and moments that is half a gigabyte.
const MAX_WEIGHTS_TOGETHER: usize = 32 << 20;

/// A loss to minimise: a model with its data.
pub trait Objective {
    /// The number of batches in an epoch.
    fn steps_per_epoch(&self) -> u64;

    /// Takes one optimiser step on the batch with this number, counted over all epochs, and returns
    /// its loss per example. It must depend on nothing but its arguments, so that a run can
    /// resume.
    fn step(
        &mut self,
        step: u64,
        optimizer: &mut Optimizer,
        optimizer_settings: OptimizerSettings,
    ) -> Loss;

    /// The loss on data that is held out, if training should stop early and keep its best epoch.
    fn validate(&self, _learner: &Optimizer) -> Option<f64> {
        None
    }
}

/// One network to train.
pub struct Task<'a> {
    /// Tells it from the run's others in the checkpoint.
    pub name: String,
    /// Epochs, batch size and learning rate.
    pub schedule: Schedule,
    /// The weights to start from.
    pub start: &'a [f32],
    /// What it learns.
    pub objective: Box<dyn Objective + 'a>,
}

/// Trains a network and returns its weights. The caller begins the progress stage, whose units are
/// steps.
pub fn fit(run: &Run, task: Task) -> Result<Vec<f32>, Error> {
    Ok(fit_in_lockstep(run, [task].into_iter())?.swap_remove(0))
}

/// [Trains](fit) `count` networks whose batches are too small to share out. On the CPU each thread
/// takes whole networks, and on a GPU they step together, so that their products are batched.
pub fn fit_all<'a>(
    run: &Run,
    count: usize,
    task: impl Fn(usize) -> Task<'a> + Sync,
) -> Result<Vec<Vec<f32>>, Error> {
    match run.device.steps_ahead() {
        0 => (0..count).into_par_iter().with_max_len(1).map(|at| fit(run, task(at))).collect(),
        _ => fit_in_lockstep(run, (0..count).map(task)),
    }
}

/// Queues one step of each network, submits them at once, and repeats.
fn fit_in_lockstep<'a>(
    run: &Run,
    tasks: impl ExactSizeIterator<Item = Task<'a>>,
) -> Result<Vec<Vec<f32>>, Error> {
    let mut results = vec![Vec::new(); tasks.len()];
    let (mut waiting, mut active) = (tasks.enumerate(), Vec::<(usize, Training)>::new());
    loop {
        while active.iter().map(|(_, it)| it.task.start.len()).sum::<usize>() < MAX_WEIGHTS_TOGETHER
            && let Some((index, task)) = waiting.next()
        {
            match Training::open(run, task) {
                Opened::Finished(weights) => results[index] = weights,
                Opened::Unfinished(training) => active.push((index, *training)),
            }
        }
        if active.is_empty() {
            return Ok(results);
        }
        active.iter_mut().for_each(|(_, training)| training.step());
        run.device.submit();
        for (_, training) in &mut active {
            training.review()?;
        }
        for (index, training) in active.extract_if(.., |(_, training)| training.is_over()) {
            results[index] = training.finish()?;
        }
    }
}

/// A network's training, part of the way through.
struct Training<'r, 'a> {
    run: &'r Run<'r>,
    task: Task<'a>,
    optimizer: Optimizer<'static>,
    steps: u64,
    stopped_early: bool,
    /// The losses that have not been read, so that the host need not wait for the device.
    losses: VecDeque<Loss>,
    /// The best weights so far, and their validation loss and epoch.
    best: Vec<f32>,
    best_score: Vec<f32>,
}

enum Opened<'r, 'a> {
    Finished(Vec<f32>),
    Unfinished(Box<Training<'r, 'a>>),
}

impl<'r, 'a> Training<'r, 'a> {
    /// Starts a task, or takes it up from the checkpoint.
    fn open(run: &'r Run<'r>, task: Task<'a>) -> Opened<'r, 'a> {
        let stage = run.checkpoint.and_then(|checkpoint| checkpoint.stage(&task.name));
        let (optimizer, best, best_score) = match stage {
            None => (Optimizer::new(run.device, task.start), Vec::new(), vec![f32::MAX, 0.0]),
            Some(Stage { steps, vectors }) => {
                run.progress.skip(steps);
                match <[_; 5]>::try_from(vectors) {
                    Ok([weights, first, second, best, score]) => {
                        let moments = [&first[..], &second[..]];
                        (Optimizer::resume(run.device, &weights, moments, steps), best, score)
                    }
                    Err(finished) => return Opened::Finished(finished.concat()),
                }
            }
        };
        Opened::Unfinished(Box::new(Self {
            run,
            steps: task.objective.steps_per_epoch() * u64::from(task.schedule.epochs),
            task,
            optimizer,
            stopped_early: false,
            losses: VecDeque::new(),
            best,
            best_score,
        }))
    }

    fn is_over(&self) -> bool {
        self.stopped_early || self.optimizer.steps() >= self.steps
    }

    fn step(&mut self) {
        if !self.is_over() {
            let step = self.optimizer.steps();
            let settings = self.task.schedule.optimizer_settings(step, self.steps);
            self.losses.push_back(self.task.objective.step(step, &mut self.optimizer, settings));
        }
    }

    /// Reports and checks every loss but the newest `unread`.
    fn read_losses(&mut self, unread: usize) -> Result<(), Error> {
        for loss in self.losses.drain(..self.losses.len().saturating_sub(unread)) {
            let bits = loss.bits();
            self.run.device.status()?;
            if !bits.is_finite() {
                return Err(Error::Diverged);
            }
            self.run.progress.advance(1, Some(bits));
        }
        Ok(())
    }

    fn download(&self, vector: &Matrix) -> Vec<f32> {
        self.run.device.download(vector.view())
    }

    /// What follows a step: progress, validation at the end of an epoch, and a checkpoint if due.
    fn review(&mut self) -> Result<(), Error> {
        if self.losses.is_empty() {
            return Ok(());
        }
        self.read_losses(self.run.device.steps_ahead())?;
        let (steps, epoch) = (self.optimizer.steps(), self.task.objective.steps_per_epoch());
        if steps % epoch == 0
            && let Some(loss) = self.task.objective.validate(&self.optimizer)
        {
            let epochs = (steps / epoch) as f32;
            if (loss as f32) < self.best_score[0] {
                self.best = self.download(self.optimizer.weights());
                self.best_score = vec![loss as f32, epochs];
            } else if epochs >= self.best_score[1] + PATIENCE {
                let note = format!("Stopped early, keeping epoch {}", self.best_score[1]);
                self.run.progress.note(&note);
                self.stopped_early = true;
                return Ok(());
            }
        }
        if let Some(checkpoint) = self.run.checkpoint.filter(|checkpoint| checkpoint.is_due()) {
            self.read_losses(0)?;
            let [first, second] = self.optimizer.moments();
            let state = [self.optimizer.weights(), first, second];
            let mut vectors = state.map(|vector| self.download(vector)).to_vec();
            vectors.extend([self.best.clone(), self.best_score.clone()]);
            self.run.device.status()?;
            checkpoint.record(&self.task.name, Stage { steps, vectors })?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<f32>, Error> {
        self.read_losses(0)?;
        let weights = match self.best.is_empty() {
            true => self.download(self.optimizer.weights()),
            false => self.best,
        };
        self.run.device.status()?;
        if !weights.iter().all(|weight| weight.is_finite()) {
            return Err(Error::Diverged);
        }
        if let Some(checkpoint) = self.run.checkpoint {
            let stage = Stage { steps: self.steps, vectors: vec![weights.clone()] };
            checkpoint.record(&self.task.name, stage)?;
        }
        Ok(weights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Half the squared distance from every weight to a target.
    struct Bowl {
        target: f32,
        steps: u64,
    }

    impl Objective for Bowl {
        fn steps_per_epoch(&self) -> u64 {
            self.steps
        }

        fn step(&mut self, _: u64, optimizer: &mut Optimizer, settings: OptimizerSettings) -> Loss {
            let (device, target) = (Run::quiet(1).device, self.target);
            optimizer.step(settings, &[()], |(), weights, gradient| {
                let slopes =
                    Vec::from_iter(device.download(weights.view()).iter().map(|x| x - target));
                device.add(gradient.view_mut(), device.upload(&slopes, slopes.len()).view());
                Loss::default()
            })
        }
    }

    fn task(target: f32, steps: u64) -> Task<'static> {
        let (schedule, objective) =
            (Schedule::constant(2, 1, 0.1), Box::new(Bowl { target, steps }));
        Task { name: String::new(), schedule, start: &[0.0, 5.0], objective }
    }

    #[test]
    fn networks_in_lockstep_end_as_they_do_alone() {
        let (run, task) = (Run::quiet(1), |at: usize| task(at as f32, [40, 1, 7][at]));
        let together = fit_in_lockstep(&run, (0..3).map(task)).unwrap();
        assert_eq!(together, fit_all(&run, 3, task).unwrap());
        assert!(together[0][1].abs() < 0.5 && together[1][1] > 4.5, "{together:?}");
    }

    #[test]
    fn weights_that_are_not_numbers_are_an_error_whatever_the_loss() {
        assert!(matches!(fit(&Run::quiet(1), task(f32::NAN, 1)), Err(Error::Diverged)));
    }
}
