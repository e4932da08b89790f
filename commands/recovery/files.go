package recovery

import (
	"context"

	"phaselab/internal/outdir"
)

// The files of a recovery.
const (
	matchFile        = "match.csv"
	joinedFile       = "joined.csv"
	untrustedFile    = "joined-untrusted.csv"
	coefficientsFile = "coefficients.csv"
	estimatesFile    = "estimates.csv"
	outliersFile     = "outliers.csv"
	suspectsFile     = "suspects.csv"
	plotFile         = "diagnostic.png"
	summaryFile      = "summary.txt"
)

// OutputNames lists every file that a recovery may write.
func OutputNames() []string {
	return []string{matchFile, joinedFile, untrustedFile, coefficientsFile, estimatesFile, suspectsFile, outliersFile, plotFile, summaryFile}
}

// JoinedName is the name of the file that holds the join.
func (j *Join) JoinedName() string {
	if j.trusted() {
		return joinedFile
	}
	return untrustedFile
}

// Files returns all that a recovery writes.
func (j *Join) Files(ctx context.Context) ([]outdir.File, error) {
	pictures, err := j.figure().Run(ctx)
	if err != nil {
		return nil, err
	}
	return []outdir.File{
		{Path: matchFile, Data: j.matchCSV()},
		{Path: j.JoinedName(), Data: j.joinedCSV()},
		{Path: coefficientsFile, Data: j.coefficientsCSV()},
		{Path: estimatesFile, Data: j.estimatesCSV()},
		{Path: suspectsFile, Data: j.listCSV(func(p pair) bool { return p.Suspect })},
		{Path: outliersFile, Data: j.listCSV(func(p pair) bool { return p.outlier })},
		{Path: plotFile, Data: pictures.PNG},
		{Path: summaryFile, Data: []byte(j.Summary().Text())},
	}, nil
}
