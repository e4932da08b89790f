package shuffled

import "phaselab/pipeline/artifact"

const about = "In shuffled regression, Y = ΠXB + σW: the n rows of a linear regression's outputs Y have been reordered by an unknown permutation Π, and the task is to match them back to the rows of its inputs X. " +
	"X has p columns and Y has m, B holds the coefficients, W is standard normal noise, and snr = ‖B‖²/(mσ²) is the signal-to-noise ratio. " +
	"Π moves h rows, a share τₕ = h/n, and τₚ is p/n. A trial recovers if every row is matched correctly. " +
	"The paper predicts the thresholds at which recovery suddenly fails: in the snr when B is known (the oracle case), and in τₕ when it is not."

// equations are those of the paper that its outputs cite. Every norm is Frobenius's.
var equations = []artifact.Equation{
	{Name: "(5)", Formula: "hᵢ→ⱼ + hⱼ→ᵢ > Eᵢⱼ", Meaning: "Message passing matches row i to row j if the two messages on that pair add up to more than its cost Eᵢⱼ."},
	{Name: "(6)", Formula: "hᵢ→ⱼ = min over k ≠ j of (Eᵢₖ − hₖ→ᵢ)", Meaning: "The min-sum update: row i tells row j the cost of its best alternative. Rows of X answer in the same way."},
	{Name: "(7)", Formula: "G ← min(Ω − H, H′),   H ← the least of n − 1 copies of (Ω̂ − G)", Meaning: "How the laws of the messages evolve. H and H′ are messages on true pairs, which cost Ω, and G is one on a false pair, which costs Ω̂. All are taken as independent."},
	{Name: "(8)", Formula: "H ← the least of n − 1 copies of (H + Ξ)", Meaning: "A branching random walk, to which the messages reduce when every row is matched. Its step Ξ is the extra cost of one wrong match."},
	{Name: "Theorem 1", Formula: "drift = −min over θ > 0 of (log n + log E exp(−θΞ))/θ", Meaning: "The speed of that walk. The paper predicts recovery where it is positive."},
	{Name: "(10)", Formula: "Ξ = (Bᵀx + σw)·Bᵀ(x − y)", Meaning: "The extra cost of one wrong match when B is known. Here x is the right row of X, y another row, and w a row of noise."},
	{Name: "(11)", Formula: "min over θ > 0 of (log n + log E exp(−θΞ))/θ = 0", Meaning: "The paper's condition for the threshold: the walk has no drift."},
	{Name: "Lemma 1", Formula: "E exp(−θΞ) = ∏ (1 + 2θλ² − θ²λ²(λ² + 2σ²))^(−1/2)", Meaning: "Equation (12). The product is over the singular values λ of B."},
	{Name: "(13)", Formula: "θ²σ²λ² < 1   and   θ²λ²(λ² + 2σ²) ≤ 1 + 2θλ²", Meaning: "The values of θ at which E exp(−θΞ) is finite, for each singular value λ of B."},
	{Name: "Proposition 1", Formula: "snr = (4 log n/m)/(1 − 2κ log n),   κ = ‖BᵀB‖²/‖B‖⁴", Meaning: "Equation (14): the predicted threshold when B is known. For B = I, κ is 1/m."},
	{Name: "Theorem 2", Formula: "E Ξ = ‖B‖²,   Var Ξ = 3‖BᵀB‖² + 2σ²‖B‖²", Meaning: "The mean and variance of the extra cost Ξ of one wrong match, when B is known."},
	{Name: "Proposition 2", Formula: "2 log n · Var Ξ = (E Ξ)²,   so snr = (4 log n/m)/(1 − 6κ log n),   κ = ‖BᵀB‖²/‖B‖⁴", Meaning: "Equation (17): the predicted threshold when B is known, if the extra cost Ξ of a wrong match is taken as Gaussian."},
	{Name: "Remark 4", Formula: "snr ≈ n⁴ᐟᵐ", Meaning: "The threshold for B = I. The paper's Example 1 writes it as n⁴ᐟᵐ − 1."},
	{Name: "Algorithm 1", Formula: "try the middle of a range with 100 trials, and keep the half in which the error rate crosses 5%", Meaning: "The bisection by which the paper finds a simulated threshold."},
	{Name: "(18)", Formula: "the Π that maximises ⟨Π, YYᵀXXᵀ⟩", Meaning: "The paper's estimator for an unknown B. It amounts to fitting B as if no row had moved, and then matching."},
	{Name: "Theorem 3", Formula: "E Ξ ≃ nk((1 + τₚ)‖B‖² + mτₚσ²),   Var Ξ ≃ n²τₕkτₚ²(‖B‖² + mσ²)² + n²(2τₚ + 3k² + 6τₚk² + (3 − τₕ)τₚ²)‖BᵀB‖²", Meaning: "The moments of the extra cost Ξ of one wrong match, when B is unknown. Here k = 1 − τₕ, and ≃ says that the ratio of the two sides tends to 1."},
	{Name: "Proposition 3", Formula: "2 log h · Var Ξ = (E Ξ)²", Meaning: "The predicted snr when B is unknown, with the mean and variance of the extra cost Ξ of a wrong match."},
	{Name: "(20)", Formula: "snr ≈ η₁/η₂,   η₁ = 2τₕτₚ² log h − τₚ(τₚ + 1)(1 − τₕ) + τₚ√(2τₕ(1 − τₕ) log h),   η₂ = (1 − τₕ)(τₚ + 1)² − 2τₕτₚ² log h", Meaning: "The predicted snr when B is unknown and its singular values are of one order. Its pole is the τₕ at which η₂ = 0: from there on, no snr is predicted to be enough."},
	{Name: "(21)", Formula: "Ξ = Ξ₁ + σ(Ξ₂ + Ξ₃) + σ²Ξ₄", Meaning: "The extra cost of one wrong match when B is unknown, split by powers of the noise."},
	{Name: "Lemma 7", Formula: "E Ξ₃² = 2n²(τₚ + (1 − τₕ)² + τₚ² + 4τₚ(1 − τₕ)² + o(1))‖B‖²", Meaning: "As printed. Ξ₃ is the part of the extra cost of a wrong match that is linear in the noise of the row being matched."},
}
