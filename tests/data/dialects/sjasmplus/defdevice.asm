 defdevice two,$8000,4,2
 device two
 db $$
 org $8000
 db $$
