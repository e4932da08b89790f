package model

import "phaselab/pipeline/random"

// A Design is the law of X.
type Design = random.Design

// Gauss is the design of the paper's theory, and the law of the noise.
const Gauss = random.Gauss
