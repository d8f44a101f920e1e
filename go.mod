module github.com/clinch-rules/clinch

go 1.26
