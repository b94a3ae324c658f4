 sub de,bc
 add de,hl
 srl hl
 sla hl
 rl bc
