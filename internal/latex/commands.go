package latex

import "strings"

// greek pairs the names of commands with their letters.
const greek = `alpha α beta β gamma γ delta δ epsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ
	sigma σ tau τ upsilon υ phi φ chi χ psi ψ omega ω
	Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω`

const signs = `varepsilon ε vartheta θ varphi φ varrho ρ varsigma σ ell l
	times × texttimes × cdot · textminus − infty ∞ le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ lt < gt > textless < textgreater >
	approx ≈ sim ∼ simeq ≈ ne ≠ neq ≠ to → rightarrow → leftarrow ← uparrow ↑ downarrow ↓ Uparrow ↑ Downarrow ↓ textuparrow ↑ textdownarrow ↓
	ast * textasteriskcentered * star ⋆ dag † dagger † textdagger † ddag ‡ ddagger ‡ textdaggerdbl ‡ S § P ¶ bullet • textbullet • circ ∘ prime ′
	degree ° textdegree ° percent % textendash – textemdash — dots … ldots … cdots … vdots … nodata … surd √ sqrt √ in ∈ sum Σ top T
	checkmark ✓ cmark ✓ Checkmark ✓ xmark ✗ XSolidBrush ✗ textbar | mid | vert | lvert | rvert | | ‖ textasciitilde ~ textasciicircum ^ textunderscore _
	textbackslash ∖ backslash ∖ textasciigrave ' textdollar $ pounds £ euro € ss ß o ø l ł i i LaTeX LaTeX TeX TeX
	url link AA Å odot ⊙ sun ☉ log log ln ln exp exp min min max max sin sin cos cos det det
	% % & & # # $ $ _ _ { { } }`

// symbols gives the text of the commands that stand for some.
var symbols = func() map[string]string {
	text := pairs(greek + " " + signs)
	text[`\,`], text[`\thinspace`] = "\u2009", "\u2009"
	text[`\pm`], text[`\textpm`] = " ± ", " ± "
	for _, name := range []string{`\ `, `\;`, `\:`, `\\`, `\quad`, `\qquad`, `\enspace`, `\newline`, `\linebreak`, `\par`, `\hfill`, `\space`, `\tabularnewline`} {
		text[name] = " "
	}
	return text
}()

func pairs(list string) map[string]string {
	words, second := strings.Fields(list), map[string]string{}
	for i := 0; i < len(words); i += 2 {
		second[`\`+words[i]] = words[i+1]
	}
	return second
}

var greekNames = func() map[rune]string {
	names := map[rune]string{}
	for command, letter := range pairs(greek) {
		names[[]rune(letter)[0]] = command[1:]
	}
	return names
}()

// GreekName spells a Greek letter as its command does, and gives nothing for any other.
func GreekName(letter rune) string { return greekNames[letter] }

// silent gives, for the commands that print nothing themselves, the arguments that are not printed either, as for skip.
// What \textbf or \textcolor acts on is then just the group that follows.
var silent = func() map[string]string {
	arguments := map[string]string{}
	for kinds, names := range map[string]string{
		"": `textbf textit textsl textsc texttt textrm textsf textup textmd textnormal emph text mbox fbox hbox boxed underline uline uuline ul hl
			mathbf mathit mathrm mathsf mathtt mathcal mathbb mathfrak mathnormal mathbin mathrel mathord mathop bm boldsymbol pmb operatorname ensuremath
			bf it sl sc tt rm sf em cal bfseries itshape slshape scshape ttfamily rmfamily sffamily upshape mdseries normalfont boldmath unboldmath selectfont
			tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge displaystyle textstyle scriptstyle scriptscriptstyle
			centering raggedright raggedleft arraybackslash noindent relax protect xspace ignorespaces unskip strut bigstrut null hfil hss
			left right big Big bigl bigr hat widehat tilde widetilde bar overline vec dot smash rlap llap clap mathrlap mathllap
			begingroup endgroup bgroup egroup global long smallskip medskip bigskip morecmidrules nopagebreak pagebreak newpage
			href negthinspace colhead startdata ( ) ! / - @ ' " ^ ~ = . ` + "`",
		"o":    `makecell thead shortstack addlinespace footnotemark smaller larger`,
		"oo":   `makebox framebox`,
		"m":    `adjustbox sisetup phantom hphantom vphantom sout st cline cdashline noalign tnote tablenotemark ding ref eqref autoref cref Cref fontseries tablewidth tabletypesize`,
		"mm":   `setlength addtolength fontsize`,
		"sm":   `hspace vspace`,
		"om":   `color mathcolor rowfont textcolor cellcolor colorbox rowcolor arrayrulecolor rotatebox footnote tablefootnote hyperlink SetCell`,
		"omm":  `rule DeclareFontSeriesDefault`,
		"mo":   `scalebox`,
		"moo":  `raisebox`,
		"smm":  `resizebox`,
		"opm":  `cmidrule`,
		"ooom": `parbox`,
		"soom": `cite citep citet citealp citealt citeauthor citeyear citeyearpar parencite textcite autocite shortcite newcite`,
	} {
		for name := range strings.FieldsSeq(names) {
			arguments[`\`+name] = kinds
		}
	}
	return arguments
}()

func isKnown(name string) bool {
	_, isSymbol := symbols[name]
	_, isSilent := silent[name]
	_, isRule := rules[name]
	return isSymbol || isSilent || isRule
}
