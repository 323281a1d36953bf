module github.com/thawcheck/thawcheck

go 1.26.8
