lecture.pdf: lecture.tex ring.pdf average.pdf
	pdflatex -interaction=nonstopmode -halt-on-error lecture.tex

ring.pdf: figures.md
	npx sliding-window-lab render figures.md --id ring --steps 3-6 --height 470 --output $@

average.pdf: figures.md readings.csv
	npx sliding-window-lab render figures.md --id average --height 470 --output $@

ring.pptx: figures.md
	npx sliding-window-lab render figures.md --id ring --steps all --output $@
