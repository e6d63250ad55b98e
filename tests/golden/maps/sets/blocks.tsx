<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="blocks" tilewidth="16" tileheight="14" tilecount="4" columns="4">
 <tileoffset x="0" y="2"/>
 <image source="../art/blocks.png" width="64" height="14"/>
</tileset>
