package descent

import "phaselab/pipeline/verdict"

// What the checks cite, so that a reader can follow them without the paper.
var (
	estimatorEquation = verdict.Equation{
		Name: "The estimator", Formula: "MSE = E‖X⁺y − w*‖², where y = Xw* + noise",
		Meaning: "X has n rows of d features, with covariance Σ, and X⁺ is its pseudo-inverse. So X⁺y is the least-squares fit of smallest norm. The true weights are w*, and the noise has variance σ².",
	}
	ridgeEquation = verdict.Equation{
		Name: "The implicit ridge", Formula: "tr Σ(Σ + λI)⁻¹ = n",
		Meaning: "This fixes the penalty λ when there are fewer rows n than features d. Otherwise λ is 0.",
	}
	surrogateEquation = verdict.Equation{
		Name: "The surrogate design", Formula: "for n < d, Poisson(1/λ) rows weighted by det XXᵀ; for n = d, d rows weighted by det² X; for n > d, Poisson(n − d) rows weighted by det XᵀX",
		Meaning: "The paper's stand-in for n independent rows, for which its formulas are exact: draw a random number of independent rows, and weight the probability of the result by a determinant.",
	}
	theorem1Equation = verdict.Equation{
		Name: "Theorem 1", Formula: "MSE = σ²(1 − α)/λ + λw*ᵀ(Σ + λI)⁻¹w* for n < d; σ² tr Σ⁻¹ for n = d; σ² tr Σ⁻¹ (1 − exp(d − n))/(n − d) for n > d",
		Meaning: "The mean squared error under the surrogate design, where α = det Σ(Σ + λI)⁻¹. The term in σ² is the variance, and the term in w* is the bias.",
	}
	theorem2Equation = verdict.Equation{
		Name: "Theorem 2", Formula: "E[X⁺y] = (Σ + λI)⁻¹E[y·x]",
		Meaning: "Under the surrogate design, the fit is on average that of ridge regression with penalty λ on unlimited data. Here x is one row and y its response.",
	}
	wishartEquation = verdict.Equation{
		Name: "The Gaussian MSE", Formula: "MSE = σ² tr Σ⁻¹/(n − d − 1) for n > d + 1; σ²n/(d − n − 1) + ‖w*‖²(d − n)/d for n < d − 1 and Σ = I",
		Meaning: "The exact error with independent Gaussian rows, from the mean of an inverse Wishart matrix. It is a textbook result, and not the paper's.",
	}
	discrepancyEquation = verdict.Equation{
		Name: "The discrepancies", Formula: "variance: |E tr (XᵀX)⁺/V − 1|; bias: ‖B^(−1/2) E[I − X⁺X] B^(−1/2) − I‖",
		Meaning: "The shares by which independent Gaussian rows miss the two terms of Theorem 1, which are σ²V with V = (1 − α)/λ, and w*ᵀBw* with B = λ(Σ + λI)⁻¹. The bias is taken at the worst w*.",
	}
	preservingEquation = verdict.Equation{
		Name: "Determinant preserving", Formula: "E[det A] = det E[A]",
		Meaning: "A random matrix is determinant preserving if this holds for each of its square submatrices A. We test the whole matrix only.",
	}
)

// citing adds the equations to a claim of our own, which has no section in the paper.
func citing(check verdict.Check, equations ...verdict.Equation) verdict.Check {
	return check.In("", "", equations...)
}
