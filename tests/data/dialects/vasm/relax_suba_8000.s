 suba.w #$8000,a0
