# One trial: draw a sample whose true mean is 1, and build a 95% interval for that mean.
# The generator is already seeded with `seed`.
trial <- function(seed, n, law, interval) {
  x <- switch(law,
    normal = rnorm(n, mean = 1),
    lognormal = rlnorm(n, meanlog = -0.5)
  )
  multiplier <- switch(interval, z = qnorm(0.975), t = qt(0.975, n - 1))
  half_width <- multiplier * sd(x) / sqrt(n)
  list(coverage = abs(mean(x) - 1) <= half_width, width = 2 * half_width)
}
