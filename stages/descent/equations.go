package descent

import "phaselab/pipeline/artifact"

const about = "Fit a linear model y = Xw* + noise by least squares, where X has n rows of d features with covariance Σ, w* is the true weights and the noise has variance σ². " +
	"The fit is X⁺y, where X⁺ is the pseudo-inverse, so that of all exact fits it takes the shortest. " +
	"Its mean squared error, the MSE E‖X⁺y − w*‖², rises to a peak at n = d and then falls again, which is called double descent. " +
	"The paper derives this error exactly for a slightly altered law of X, and shows that ordinary independent rows come close to it."

// ridge defines λ for the equations that use it.
const ridge = "The penalty λ solves tr Σ(Σ + λI)⁻¹ = n if n < d, and is 0 otherwise."

// equations are shown wherever an output's words contain their names.
var equations = []artifact.Equation{{
	Name:    "Theorem 1",
	Formula: "MSE = σ²(1 − α)/λ + λw*ᵀ(Σ + λI)⁻¹w* for n < d; σ² tr Σ⁻¹ for n = d; σ² tr Σ⁻¹ (1 − exp(d − n))/(n − d) for n > d",
	Meaning: "The mean squared error under the surrogate design, where α = det Σ(Σ + λI)⁻¹. The term in σ² is the variance, and the term in w* is the bias. " + ridge,
}, {
	Name: "Theorem 2", Formula: "E[X⁺y] = (Σ + λI)⁻¹E[y·x]",
	Meaning: "Under the surrogate design, the fit is on average that of ridge regression on unlimited data. Here x is one row and y its response. " + ridge,
}, {
	Name: "Theorem 3", Formula: "MSE of independent rows − MSE of Theorem 1 → 0",
	Meaning: "This holds for X = ZΣ^(1/2), where Z has independent sub-Gaussian entries of mean 0 and variance 1, as n and d grow and n/d tends to a limit other than 1. The eigenvalues of Σ must stay bounded above and away from 0, and w* bounded.",
}, {
	Name:    "surrogate design",
	Formula: "Poisson(1/λ) rows weighted by det XXᵀ for n < d; d rows weighted by det² X for n = d; Poisson(n − d) rows weighted by det XᵀX for n > d",
	Meaning: "The paper's stand-in for n independent rows: draw a random number of independent rows, and weight the probability of the result by a determinant. " + ridge,
}, {
	Name: "discrepancy", Formula: "|E tr (XᵀX)⁺/V − 1| for the variance; ‖B^(−1/2) E[I − X⁺X] B^(−1/2) − I‖ for the bias",
	Meaning: "The share by which independent Gaussian rows miss a term of Theorem 1. The variance term is σ²V, and the bias term is w*ᵀBw*, which is taken at the worst w*.",
}, {
	Name: "determinant preserving", Formula: "E[det A] = det E[A]",
	Meaning: "A random matrix is determinant preserving if this holds for each of its square submatrices A. We test the whole matrix only.",
}, {
	Name: "inverse Wishart formula", Formula: "MSE = σ² tr Σ⁻¹/(n − d − 1) for n > d + 1; σ²n/(d − n − 1) + ‖w*‖²(d − n)/d for n < d − 1 and Σ = I",
	Meaning: "The exact mean squared error with independent Gaussian rows. It is a textbook result, and not the paper's.",
}}
