 device zxspectrum48
 dw {$5c09},{$5c3b},{$5c44},{$5c46},{$5c51},{$5c55},{$5c6a},{$5c80}
