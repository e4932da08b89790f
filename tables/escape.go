package tables

import (
	"fmt"
	"strings"
	"unicode"

	"phaselab/internal/script"
)

var textCommands = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`,
	'|': `\textbar{}`, '"': `\texttt{\char34}`, '`': `\textasciigrave{}`, '…': `\dots{}`,
}

var mathCommands = func() map[rune]string {
	commands := map[rune]string{
		'±': `\pm`, '×': `\times`, '−': `-`, '∞': `\infty`, '≤': `\le`, '≥': `\ge`, '≈': `\approx`, '≠': `\ne`,
		'‖': `\|`, '√': `\surd`, '·': `\cdot`, '→': `\to`, 'ε': `\varepsilon`, 'ς': `\varsigma`, 'ο': `o`,
		'Γ': `\Gamma`, 'Δ': `\Delta`, 'Θ': `\Theta`, 'Λ': `\Lambda`, 'Ξ': `\Xi`, 'Π': `\Pi`,
		'Σ': `\Sigma`, 'Φ': `\Phi`, 'Ψ': `\Psi`, 'Ω': `\Omega`,
	}
	for i, name := range strings.Fields("alpha beta gamma delta - zeta eta theta iota kappa lambda mu nu xi - pi rho - sigma tau upsilon phi chi psi omega") {
		if name != "-" {
			commands['α'+rune(i)] = `\` + name
		}
	}
	return commands
}()

// lastLatin ends Latin Extended-A.
const lastLatin = 0x17f

// t1Only holds the characters that pdfLaTeX has, but not in its default font encoding.
const t1Only = "«»‹›‚„ÐðÞþĄąĐđĘęĮįŊŋŲųǪǫ˛"

// EscapeLaTeX makes any text safe to typeset, and sets its symbols, subscripts and superscripts as mathematics.
func EscapeLaTeX(text string) string {
	var out, formula strings.Builder
	endFormula := func() {
		if formula.Len() > 0 {
			out.WriteString("$" + strings.TrimSpace(mathematics(formula.String())) + "$")
			formula.Reset()
		}
	}
	for _, r := range text {
		if _, level := script.Base(r); level != script.Normal || mathCommands[r] != "" {
			formula.WriteRune(r)
			continue
		}
		endFormula()
		switch {
		case textCommands[r] != "":
			out.WriteString(textCommands[r])
		case unicode.IsControl(r):
			out.WriteByte(' ')
		case strings.ContainsRune(t1Only, r):
			fmt.Fprintf(&out, `{\ifdefined\Umathchar\else\fontencoding{T1}\selectfont\fi %c}`, r)
		case r > lastLatin && !strings.ContainsRune("‘’“”–—", r) || strings.ContainsRune("ĦħĸĿŀŉŦŧſ", r):
			// pdfLaTeX stops at a character that it has no glyph for, so there its code stands in.
			fmt.Fprintf(&out, `{\ifnum0\ifdefined\Umathchar1\fi\ifcsname u8:\detokenize{%[1]c}\endcsname1\fi>0 %[1]c\else[%[1]U]\fi}`, r)
		case r == '-' && strings.HasSuffix(out.String(), "-"):
			out.WriteString("{}-") // Two hyphens would join into a dash.
		default:
			out.WriteRune(r)
		}
	}
	endFormula()
	return out.String()
}

// mathematics translates symbols, subscripts and superscripts for math mode.
func mathematics(text string) string {
	var out strings.Builder
	for i, run := range script.Runs(text) {
		var body strings.Builder
		for _, r := range run.Text {
			if command := mathCommands[r]; command != "" {
				body.WriteString(command + " ")
			} else {
				body.WriteRune(r)
			}
		}
		words := strings.Join(strings.Fields(body.String()), " ")
		if run.Level == script.Normal {
			out.WriteString(words)
			continue
		}
		if i == 0 || strings.HasSuffix(out.String(), "}") {
			out.WriteString("{}") // A script needs something to hang on, and cannot hang on another.
		}
		out.WriteString(map[script.Level]string{script.Sub: "_{", script.Super: "^{"}[run.Level] + words + "}")
	}
	return out.String()
}
