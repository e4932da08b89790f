package oracle

// Seconds estimates the shard's time on one core.
func (s Shard) Seconds() float64 { return float64(s.Count) * s.TrialSeconds() }

// SharedSeconds is what the shard adds to a batch, whose draws and products it shares.
func (s Shard) SharedSeconds() float64 { return 0.35 * s.Seconds() }

// Units returns the number of trials.
func (s Shard) Units() int { return s.Count }
