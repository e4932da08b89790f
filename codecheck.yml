---
# `make all` recreates every file below; see ARTIFACT.md. A codechecker adds `codechecker` and `report`.
version: https://codecheck.org.uk/spec/config/1.0/
paper:
  title: "The Phase Transition Phenomenon of Shuffled Regression"
  authors:
    # Our copy of the paper is an anonymous submission. Its arXiv page names the authors.
    - name: Anonymous authors (ICLR 2025 submission under double-blind review)
  reference: https://arxiv.org/abs/2310.20438
manifest:
  - file: results/tables/table1.csv
    comment: "Table 1"
  - file: results/tables/table2.csv
    comment: "Table 2"
  - file: results/tables/table3.csv
    comment: "Table 3"
  - file: results/figures/figure2.png
    comment: "Figure 2"
  - file: results/figures/figure3.png
    comment: "Figure 3"
  - file: results/figures/figure4.png
    comment: "Figure 4"
  - file: results/figures/descent-figure1.png
    comment: "Figure 1 of the double-descent paper (arXiv 1912.04533)"
  - file: results/figures/descent-figure2.png
    comment: "Figure 2 of the double-descent paper (arXiv 1912.04533)"
  - file: results/figures/descent-figure3.png
    comment: "Figure 3 of the double-descent paper (arXiv 1912.04533)"
  - file: results/figures/descent-figure4.png
    comment: "Figure 4 of the double-descent paper (arXiv 1912.04533)"
