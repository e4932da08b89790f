package blind

// Seconds estimates the shard's time on one core.
func (s Shard) Seconds() float64 { return float64(s.Count) * s.TrialSeconds() }

// Units returns the number of trials.
func (s Shard) Units() int { return s.Count }
